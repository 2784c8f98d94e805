# The game only asks for Loading, a pause, the end and its options. The rest follows from these rules.
channels:
  Global:
    initial: MainMenu
    strict: true
    rules:
      "*": {closed: true}
      MainMenu: {allow: Loading, sets: {UI: Title, LevelLogic: Empty}, revert: false, error_code: 101}
      Loading: {timeout: {after: 500ms, go: InGame}, sets: {UI: HUD}, revert: false}
      InGame: {default: InGame.Playing}
      InGame.*: {sets: {LevelLogic: Countdown}}
      InGame.Playing: {allow: [InGame.Paused, GameOver], sets: {UI: HUD}}
      InGame.Paused: {allow: [InGame.Playing, MainMenu], sets: {UI: Pause}}
      GameOver: {allow: MainMenu, sets: {LevelLogic: Empty}, revert: false}
  UI:
    initial: Title
    strict: true
    rules:
      "*": {closed: true}
      Title: {allow: Options, stack: clear}
      Pause: {allow: Options}
      Options: {stack: push}
      HUD: {stack: clear}
  LevelLogic:
    initial: Empty
    strict: true
    hold_while: {Global: InGame.Paused}
    rules:
      "*": {closed: true}
      Countdown: {timeout: {after: 3s, go: Running}}
