from battleship_server.main import main

main()
