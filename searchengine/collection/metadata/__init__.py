"""What photo programs write into files and sidecars: XMP, IPTC and EXIF."""
