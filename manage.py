#!/usr/bin/env python
from crowdplatform.cli import main

if __name__ == "__main__":
    main()
