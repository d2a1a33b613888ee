#!/usr/bin/env python
"""The `knowledgebase` command, for use in a checkout."""

from knowledgebase.console import main

if __name__ == "__main__":
    main()
