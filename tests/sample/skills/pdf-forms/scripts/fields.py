"""Prints the name of each field of a form."""

import sys

from pypdf import PdfReader

if __name__ == "__main__":
    print(*(PdfReader(sys.argv[1]).get_fields() or {}), sep="\n")
