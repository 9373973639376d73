"""The headings that catalogues, museums and photo programs give their columns.

Each list has them without spaces or punctuation, the likeliest first.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from searchengine.text.fields import field_name, short_heading
from searchengine.text.words import word_key

PATH_NAMES = """file sourcefile path filepath fullpath imagepath photopath relativepath filename
    imagefile imagefilename photofile imagename photoname originalfilename filenames files image
    photo picture img datei dateiname fichier nomdufichier archivo bestand bestandsnaam nomefile
    arquivo plik файл имяфайла ファイル名 文件名 파일명 digitalfilename masterfilename
    objectfilename bitstream bitstreams dspacefiles sideload media mediafilename mediasource
    objectlocation images primaryimage fileurl imageurl mediaurl photoimageurl originalurl imageweb
    thumbnailurl""".split()
IDENTIFIER_NAMES = """identifier accessionnumber objectnumber objectno inventorynumber
    cataloguenumber catalognumber catalogueno catalogno referencenumber referencecode reference
    refno ref mainreferencenumber accessionnum localidentifier identifierlocal identifierother
    digitalidentifier digitalid negativenumber imagenumber photonumber itemnumber objectid
    accessionno callnumber shelfmark inventarnummer signatur numérodinventaire cote objectnummer
    inventarisnummer númerodeinventario id""".split()
# The numbers that a database gives its records, which a photo's name may equal by chance.
SERIAL_NAMES = ["name", "id", "itemid"]
FILE_NAMES = [
    *PATH_NAMES,
    *"imageid photoid".split(),
    *IDENTIFIER_NAMES[:-1],
    "contentdmfilename",
    *SERIAL_NAMES,
]
FOLDER_NAMES = ["directory", "folder", "dir", "sourcedirectory", "foldername"]
KEYWORD_NAMES = """keywords keyword tags tag subject subjects labels label labelname labelnames word
    words terms xpkeywords hierarchicalsubject tagslist usertags subjectterms subjectheadings
    subjectheading subjectkeywords subjectkeyword subjectlcsh subjectstgm subjectslcsh subjecttgm
    subjectlctgm subjectaat subjectfast subjectmesh subjectlocal subjectother subjectnone
    subjecttopic subjecttopical subjecttitles topicalsubject topic topics lcsh lcshsubjects tgm
    sterms searchterms indexterms descriptors stichwörter stichworte schlagwörter schlagworte
    motsclés motsclefs sujet sujets palabrasclave etiquetas materia materias temas parolechiave
    soggetto soggetti palavraschave assuntos trefwoorden onderwerp nyckelord ämnesord emneord
    asiasanat słowakluczowe klíčováslova ключевыеслова теги キーワード タグ 关键词 關鍵字 标签
    키워드 الكلماتالمفتاحية""".split()
PERSON_NAMES = """people person persons personinimage regionname faces peopledepicted
    personsdepicted peoplepictured personalname personalnames subjectname subjectnames subjectperson
    subjectpeople subjectpersonal subjectpersonalname subjectpersonalnames personen personnes
    personas""".split()
PLACE_NAMES = """place places location sublocation city state provincestate country spatial
    spatialcoverage coveragespatial geographiclocation geographicsubject subjectgeographic
    subjectplace subjectplaces placename photolocationcity photolocationcountry ort lieu lugar
    plaats""".split()
CAPTION_NAMES = """caption captions description imagedescription captionabstract descrip
    photodescription descriptionabstract abstract scopeandcontent beschreibung bildunterschrift
    légende descripción descrizione descrição beschrijving описание 説明 描述""".split()
TITLE_NAMES = "title titel titre título titolo название タイトル 标题".split()
DATE_NAMES = """datetimeoriginal datetaken takenat taken capturedate capturetime dateoriginal
    originaldate dateoforiginal photodate dateofphotograph objectdate displaydate datedisplay
    datetext productiondate datemade date dated datecreated dateofcreation creationdate createdate
    dateissued datum datierung datering fecha дата 日付 撮影日 日期 year jahr année año
    jaar""".split()
# The earliest and the latest that a date could be.
DATE_LIMIT_NAMES = [
    pair.split("-")
    for pair in """objectbegindate-objectenddate earlydate-latedate yearrangefrom-yearrangeto
    earliestdate-latestdate dateearliest-datelatest datestart-dateend startdate-enddate
    datefrom-dateto beginyear-endyear yearstart-yearend
    creationdateearliest-creationdatelatest""".split()
]
# Beside one of these, a date of creation is that of the record and not of the photo.
RECORD_DATE_NAMES = ["datecreated", "creationdate", "createdate"]
RECORD_KEEPING_NAMES = """datemodified modified lastmodified modificationdate dateupdated updated
    lastupdated createdby contentdmnumber contentdmfilename""".split()

_PRIVATE = re.compile(
    r"(?:^|_)(?:private|internal|confidential|staff|e_?mail|phone|insurance|valuation|curvalue"
    r"|insvalue|description_provenance|gps[^_]*|[^_]*latitude|[^_]*longitude|lat|lon|lng|lat_?lo?ng?"
    r"|coordinates|coords|geo|geolocation|geohash|geometry|easting|northing|grid_ref\w*)(?:_|$)"
    r"|^long$"
)
_NOTHING = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "[]"}


@lru_cache(maxsize=4096)
def column_key(heading: str) -> str:
    """`File Name`, `file_name` and ExifTool's `System:FileName` are all `filename`."""
    name = word_key(short_heading(heading[:200]))
    name = re.sub(r"^dc(?:terms)?[.:]created\b", "date created", name)
    name = re.sub(r"\(.*?\)|\[.*?\]|[@^].*|^dc(?:terms)?[._]", "", name).rstrip(" :")
    return "".join(filter(str.isalnum, name.rpartition(":")[2]))


def find_column(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = list(map(column_key, header))
    return next((keys.index(name) for name in names if name in keys), None)


def find_columns(header: Sequence[str], names: Sequence[str]) -> list[int]:
    """Every column with one of the names, the likeliest first. `Keyword 2` counts as `Keyword`."""
    ranks = {name: rank for rank, name in reversed(list(enumerate(names)))}
    found = []
    for at, heading in enumerate(header):
        # "Subject (Geographic)" is a subject, and more exactly a place.
        keys = (field_name(heading).replace("_", ""), column_key(heading).rstrip("0123456789"))
        found += [(ranks[key], at) for key in keys if key in ranks][:1]
    return [at for _, at in sorted(found)]


def named_columns(header: Sequence[str], name: str) -> list[int]:
    """The columns that the user means by `name`."""
    for key in (word_key, field_name, column_key):
        if found := [at for at, cell in enumerate(header) if key(cell) == key(name) != ""]:
            return found
    return []


def is_private(heading: str) -> bool:
    """Whether the heading says that the column is not for visitors."""
    return bool(_PRIVATE.search(field_name(heading)))


def is_blank(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in _NOTHING
