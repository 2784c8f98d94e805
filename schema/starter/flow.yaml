# yaml-language-server: $schema=gameflow.schema.json
#
# Every .yaml, .yml and Unreal tag .ini file below this folder is merged.
#   gameflow check .        finds mistakes
#   gameflowd --config .    applies each save to the running game

# The channels are Global, UI, Characters, AI, Cameras, Systems, LevelLogic and Actors.
# One that is not named here allows every change.
channels:
  Global:
    initial: MainMenu   # where each run starts
    strict: true        # refuse states that are not declared, such as typos
    rules:
      # The key is the current state. An entry of `allow` covers its whole branch.
      MainMenu: {allow: [Loading], revert: false, error_code: 101}
      Loading: {allow: [InGame.Playing, MainMenu], revert: false}
      InGame.Playing: {allow: [InGame.Paused, GameOver]}
      InGame.Paused: {allow: [InGame.Playing, MainMenu]}
      GameOver: {allow: [MainMenu], revert: false}
      # `Branch.*` serves every state below the branch, and `deny` beats any `allow`.
      InGame.*: {deny: [Loading]}

  UI:
    initial: Menu
    states: [HUD, Hidden]
    redirects: {Overlay: HUD}   # an old name that still works

# How actors are built. Try: gameflow construct Character --role server
construction:
  slots:
    Character: {asset: Hero}
  assets:
    Hero:
      type: Character
      walk_speed: 450
      components:
        - {class: Health}
        - {class: Crosshair, client_only: true}
