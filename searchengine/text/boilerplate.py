"""The parts of a caption that say nothing of the picture: cameras' defaults and credit lines."""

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


def is_boilerplate(caption: str) -> bool:
    """Whether a camera or a program wrote all of it: "OLYMPUS DIGITAL CAMERA", "IMG_0042"."""
    return bool(_DEFAULT_CAPTION.fullmatch(caption.strip()))


def without_credits(caption: str) -> str:
    return "" if is_boilerplate(caption) else _CREDIT.sub(" . ", html.unescape(caption))
