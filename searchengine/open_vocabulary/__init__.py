"""Search by any words, and words for collections without keywords, from a text model (SigLIP)."""
