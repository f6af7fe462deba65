"""The `sandtable` command."""

import sys

from sandtable_sim import _native


def main() -> int:
    return _native.main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
