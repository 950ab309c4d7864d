from basepyramid_cli.commands.main import main

main()
