from battleship_server.admin.main import main

if __name__ == "__main__":
    main()
