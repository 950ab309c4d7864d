from basepyramid_client.commands.main import main

main()
