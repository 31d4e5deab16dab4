from refactorer.cli.main import main

main()
