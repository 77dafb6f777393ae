from osblind_gym.cli import main

main()
