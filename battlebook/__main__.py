from battlebook.cli import main

main()
