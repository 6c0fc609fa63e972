from topicsig.cli import main

main()
