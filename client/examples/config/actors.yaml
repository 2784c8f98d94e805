# Change a speed or a component while the game runs: the next spawn has it, and no actor that exists.
construction:
  types:
    Monster:
      extends: Character
      fields:
        sight: {type: float, default: 8}
  slots:
    Character: {asset: Hero}
  assets:
    Hero:
      type: Character
      walk_speed: 12   # cells a second
      components: [{class: Shield}]
    Ghost:
      type: Monster
      walk_speed: 3
      run_speed: 6
      components: [{class: Glow}]
