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
      # Rules can say more. Take the `# ` off any such line, here or under UI, to try it.
      # "*": {closed: true, always_allow: MainMenu}   # only listed ways, and this one from anywhere
      # InGame: {default: InGame.Playing}             # where a set of the parent goes

  UI:
    initial: Menu
    states: [HUD, Hidden]
    redirects: {Overlay: HUD}   # an old name that still works
    # hold_while: {Global: InGame.Paused}             # stops this channel's timeouts
    rules:
      # Options: {stack: push}                        # `gameflow back UI` returns from here
      # Pause: {sets: {Global: InGame.Paused}}        # moves another channel too
      # HUD: {requires: {Global: InGame}}             # neither channel may break this
      # Hidden: {timeout: {after: 3s, go: Menu}}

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
