channels:
  Global:
    root: My.Game
    initial: Menu
    strict: yes
    states: [Credits, Play.Paused, Play.Boss]
    redirects: {Retired: Credits}
    rules:
      "*": {deny: Play.Boss}
      Menu: {allow: [Play, Credits], revert: no, error_code: 7, description: Start or read the credits}
      Play.*: {allow: [Play, Ending]}
      Play.Running: {allow: Menu, deny: [Ending]}
      Ending: {terminal: on}
  UI: {states: [1.10, no, On Guard]}
  Characters: {initial: Idle}
  AI: {strict: true}
  Cameras: {states: Orbit}
  Systems: {rules: {Saving: {allow: []}}}
  LevelLogic: {states: [Day, Night]}
  Actors:
