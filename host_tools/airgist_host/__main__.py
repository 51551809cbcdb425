"""`python -m airgist_host` is the `airgist` command."""

from airgist_host.cli import main

main()
