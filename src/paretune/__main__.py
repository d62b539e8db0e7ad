from paretune.cli.main import main

main()
