"""Exports to single photos, without an index."""

import os

from searchengine.collection.photos import inspect_file
from searchengine.export.editing import PhotoWords
from searchengine.export.sidecars import take_back, update_sidecars
from searchengine.progress import Progress

EDITED = b"""<?xpacket begin="\xef\xbb\xbf" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <!-- a note -->
  <rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
    xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/"
    xmlns:dc="http://purl.org/dc/elements/1.1/" xmp:Rating="4" crs:Exposure2012="+0.35">
   <dc:subject>
    <rdf:Bag>
     <rdf:li>field</rdf:li>
    </rdf:Bag>
   </dc:subject>
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>
<?xpacket end="w"?>
"""


def export(photo, *confirmed, dry_run=False, **others):
    words = PhotoWords(os.fsencode(photo), os.fsencode(photo.parent), confirmed, **others)
    return update_sidecars([words], dry_run, Progress())


def undo(folder):
    return take_back([os.fsencode(folder)], False, Progress())


def words(photo):
    return sorted(keyword.text for keyword in inspect_file(photo).keywords)
