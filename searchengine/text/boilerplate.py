"""The parts of a caption that say nothing of the picture: defaults, credits and remarks."""

import html
import re

_DEFAULT_CAPTION = re.compile(
    r"(\w+ ){0,3}digital (still )?camera( \w+)?|(sony )?dsc|samsung( csc| camera pictures)?"
    r"|default|untitled|no (caption|description)|image|picture|photo|screenshot|caption"
    r"|(exif_)?jpeg\w*|exif_\w+|mde|dav|cof|rpt|sdr|hdr|smart|ozedf|oznor\w*|nor|rhdr|bst|rbt|ptr"
    r"|(created|processed|edited|optimi[sz]ed|compressed) (with|by|using)( \S+){1,6}"
    r"|file written by .*"
    r"|creator: gd-jpeg.*|lead technologies.*|dcim[\\/].*|<[^<>]*>|\{.*\}"
    r"|[a-z_]{0,6}[-_ ]?\d{3,}[\d_-]*|\S+\.(jpe?g|png|tiff?|heic)|[\W_]*",
    re.IGNORECASE,
)
_AGENCY = (
    r"(?:getty images|reuters|associated press|ap photo|afp|epa|dpa|shutterstock|alamy"
    r"|istock\w*|pa wire|pa images|unsplash|wikimedia commons|file photo)\b"
)
_CREDIT_WORD = (
    r"(?:(?:photo(?:graph)?|image|picture|foto)s?(?: credit)?(?: by\b| ?:| courtesy\b)"
    r"|(?:photographed|taken|shot) by\b|(?:mandatory )?(?:credit|source|photographer|bild) ?:"
    r"|courtesy(?: of\b| ?:)|all rights reserved|(?:for )?editorial use only)"
)
_CREDIT = re.compile(
    # In brackets: "(AP Photo/A. Adams)".
    rf"[(\[][^()\[\]]{{0,120}}?(?:\b{_AGENCY}|\b{_CREDIT_WORD}|©)[^()\[\]]{{0,200}}[)\]]"
    # To the end of the sentence, which an initial does not end: "Photo by A. Adams."
    rf"|(?:©|\(c\)|\bcopyright\b|(?:^|(?<=[.!?,;|–—-] )){_CREDIT_WORD}|\b{_AGENCY} ?/)"
    r"(?:\b\w\.|\.\w|[^.])*"
    # Before an agency's name: "A. Adams/Getty Images".
    rf"|(?:^|(?<=\. ))[\w' -]{{1,40}}/ ?{_AGENCY}[^.]*"
    r"|^FILE ?[-–—:]"
    rf"|\b{_AGENCY}|\bhttps?://\S+|\bwww\.\S+|\b[\w.+-]{{1,64}}@\S+|</?[a-z][^<>]{{0,200}}>",
    re.IGNORECASE,
)
_CARRIER = r"(?:negative|print|slide|plate|emulsion|mount|transparency|film|image|original)s?"
_DAMAGE = (
    r"(?:scratch|fade|fading|torn|tear|crack|damage|stain|creas|foxing|foxed|discolou?r"
    r"|silvering|deteriorat|broken|chipped|missing|retouched|(?:over|under)-?exposed|water ?mark)"
)
# A cataloguer's sentence about the object, its history or its record.
_REMARK = re.compile(
    r"^\W*(?:(?:a |anonymous )?(?:gift|donation|bequest|loan|purchase) (?:of|from|by)\b"
    r"|(?:donated|bequeathed|presented|lent|purchased|acquired|transferred|digiti[sz]ed|scanned"
    r"|copied|reproduced|catalogu?ed|published|printed|accessioned) (?:by|from|in|to)\b"
    r"|on loan\b|(?:forms )?part of the .* (?:collection|archive|series|album)|see also\b"
    r"|(?:title|date|caption|information) (?:is |was )?(?:from|supplied|devised|based|transcribed)"
    r"|(?:condition|provenance|notes?|accession|inscription|donor) ?(?::|no\b|number)"
    r"|(?:photographer|date|location) unknown|no known (?:copyright )?restrictions"
    rf"|(?:the |glass |nitrate )*{_CARRIER} (?:\w+ ){{0,3}}{_DAMAGE}"
    r"|(?:some |slight |minor |heavy )(?:fading|foxing|silvering|discolou?ration|scratches))"
    r"|\bon (?:the )?(?:verso|recto|reverse|negative sleeve)\b|\bgelatin silver\b|\balbumen print",
    re.IGNORECASE,
)


def is_boilerplate(caption: str) -> bool:
    """Whether a camera or a program wrote all of it: "OLYMPUS DIGITAL CAMERA", "IMG_0042"."""
    return bool(_DEFAULT_CAPTION.fullmatch(caption.strip()))


def without_credits(caption: str) -> str:
    return "" if is_boilerplate(caption) else _CREDIT.sub(" . ", html.unescape(caption))


def without_remarks(caption: str) -> str:
    """Without sentences such as "Gift of the family" and "Negative slightly scratched"."""
    sentences = re.split(r"(?<=[^\W\d_]{3}[.;!])\s+|(?<=\d[.;])\s+", caption)
    return " ".join(each for each in sentences if not _REMARK.search(each))
