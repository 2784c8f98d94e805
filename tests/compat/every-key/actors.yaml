construction:
  settings: {validate_on_startup: false, verbose_log: true, default_game_mode: Arena}
  classes: {Arena: GameMode, Knight: Character, Loose: null}
  types:
    Mage:
      extends: Character
      fields:
        flies: {type: bool, default: true}
        rank: {type: int, default: 3}
        reach: {type: float, default: 1.5}
        school: {type: string, required: true}
        guild: {type: tag, default: Guild.Red}
        spells: {type: list, default: [Spark, 2]}
        costs: {type: map, default: {Spark: 4}}
  slots:
    Actor: {asset: Crate}
    GameMode: {asset: Rules, class_source: default}
    PlayerController: {asset: Pad, class_source: blueprint, class: BP_Pad}
    GameState: {asset: Match}
    PlayerState: {asset: Score}
    Character: {asset: Hero, class_source: native, class: Knight}
    Pawn: {asset: Walker}
    HUD: {asset: Overlay}
  assets:
    Crate:
      type: Actor
      required_components: [Box]
      system_configs: {System.Audio: Quiet}
      granted_tags: [Item.Heavy]
      save: true
      save_domain: Save.World
      listen_flow: true
      listen_level: true
      listen_loading: true
      components:
        - {class: Haptics, name: Rumble, capability: Platform.VR}
        - {class: Outline, client_only: true}
        - {class: Loot, server_only: true}
    Rules:
      type: GameMode
      pawn_class: Knight
      player_controller_class: BP_Pad
      player_state_class: BP_Score
      game_state_class: BP_Match
      hud_class: BP_Overlay
      spectator_class: BP_Eye
    Pad: {type: PlayerController, input_config: Gamepad, camera_config: Orbit, show_mouse_cursor: true}
    Match: {type: GameState, initial_state_tags: [Match.Warmup]}
    Score: {type: PlayerState, initial_player_tags: [Player.New]}
    Hero: {type: Mage, school: Fire, ability_config: Spells, walk_speed: 450, run_speed: 900.5}
    Walker: {type: Pawn}
    Drone: {type: Pawn, use_default_movement: false}
    Overlay: {type: HUD, main_widget_class: Main, layers: [{class: Map, z_order: 2, tag: Layer.Map}]}
  profiles: {desktop: [], headset: [Platform.VR.Hands]}
  levels: {Sky: {Pawn: Drone}}
