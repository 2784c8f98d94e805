channels:
  Global:
    initial: MainMenu
    strict: true
    rules:
      MainMenu: {allow: [Loading], revert: false, error_code: 101}
      Loading: {allow: [InGame.Playing], revert: false}
      InGame.Playing: {allow: [InGame.Paused, GameOver]}
      InGame.Paused: {allow: [InGame.Playing, MainMenu]}
      GameOver: {allow: [MainMenu], revert: false}
  UI:
    initial: Menu
    states: [HUD]
