construction:
  types:
    Monster:
      extends: Pawn
      fields:
        health: {type: int, default: 10}
        speed: {type: float}
        tint: {type: string}
        position: {type: list}
        loot: {type: list}
        visible: {type: bool, default: true}
  slots:
    Pawn: {asset: Grunt, class_source: native, class: Monster}
  assets:
    Grunt:
      type: Monster
      speed: 2
      tint: "#ff0000"
      position: [3, 4.5]
      loot: [Coin, Gem]
      visible: false
      granted_tags: [Enemy]
      components:
        - {class: Health}
        - {class: Timer}
        - {class: "res://shield.tscn"}
        - {class: Camera2D, client_only: true}
    Boss: {extends: Grunt, health: 500, listen_flow: true}
    Misfit: {extends: Grunt, tint: reddish, components: [{class: Nonesuch}]}
