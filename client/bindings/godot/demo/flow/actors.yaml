# Edit these while the game runs: the next round's ghosts follow.
construction:
  types:
    Ghost:
      extends: Pawn
      fields:
        speed: {type: float, default: 70}
        sight: {type: float, default: 150}
        color: {type: string, default: "#b48cff"}
  slots:
    Pawn: {asset: Drifter, class_source: native, class: Ghost}
  assets:
    Drifter:
      type: Ghost
      granted_tags: [Ghosts]
      components: [{class: GhostBrain}]
    Hunter: {extends: Drifter, speed: 105, sight: 260, color: "#ff6b81"}
