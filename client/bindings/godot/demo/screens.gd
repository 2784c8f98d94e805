extends GameFlowMachine
## Follows UI, and shows each screen.

signal save_wanted
signal load_wanted

const ROUND_SECONDS := 30
const COUNTDOWN_SECONDS := 3

@onready var _arena: Arena = $"../Arena"
@onready var _shade: Control = $Shade
@onready var _menu: Control = $Shade/Menu
@onready var _hud: Label = $Hud
@onready var _countdown: Label = $Countdown
@onready var _states: Label = $States


func global_exit() -> void:
	for item in _menu.get_children():
		_menu.remove_child(item)
		item.queue_free()


func global_pre_update() -> void:
	_states.text = "Global: %s      UI: %s      LevelLogic: %s" % [
		GameFlow.current("Global"), GameFlow.current("UI"), GameFlow.current("LevelLogic")]
	var is_running := GameFlow.is_current("LevelLogic", "Running")
	var left := ROUND_SECONDS - GameFlow.elapsed("LevelLogic") if is_running else float(ROUND_SECONDS)
	_hud.visible = GameFlow.is_under("Global", "InGame")
	_hud.text = "Coins %d      Time %d" % [_arena.score, ceili(left)]


func title_enter() -> void:
	_add_heading("Coin Dash")
	_add_heading("The arrow keys move, and Esc pauses.", 16)
	_add_button("Play", GameFlow.set_state.bind("Global", "InGame")).grab_focus()
	_add_button("Continue", load_wanted.emit).disabled = not FileAccess.file_exists(Game.SAVE)
	_add_button("Options", set_current_state.bind("Options"))
	_add_button("Quit", get_tree().quit)


func pause_enter() -> void:
	_add_heading("Paused")
	_add_button("Resume", GameFlow.set_state.bind("Global", "InGame.Playing")).grab_focus()
	var save := _add_button("Save", save_wanted.emit)
	save.pressed.connect(save.set_text.bind("Saved"))
	_add_button("Options", set_current_state.bind("Options"))
	_add_button("Back to the title", GameFlow.set_state.bind("Global", "Title"))


func options_enter() -> void:
	_add_heading("Options")
	_add_button("Full screen", _toggle_full_screen)
	_add_button("Back", go_back).grab_focus()


func options_input(event: InputEvent) -> bool:
	if event.is_action_pressed("ui_cancel"):
		go_back()
	return event.is_action_pressed("ui_cancel")


func results_enter() -> void:
	_add_heading("Caught!" if GameFlow.data("Global").get("caught") else "Time's up")
	_add_heading("Coins: %d" % _arena.score, 24)
	_add_button("Again", GameFlow.set_state.bind("Global", "InGame")).grab_focus()
	_add_button("Back to the title", GameFlow.set_state.bind("Global", "Title"))


func hud_enter() -> void:
	_shade.hide()


func hud_update() -> void:
	var left := maxi(1, ceili(COUNTDOWN_SECONDS - GameFlow.elapsed("LevelLogic")))
	_countdown.text = str(left) if GameFlow.is_current("LevelLogic", "Countdown") else ""


func hud_exit() -> void:
	_shade.show()
	_countdown.text = ""


func _add_heading(text: String, size: int = 48) -> void:
	var heading := Label.new()
	heading.text = text
	heading.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	heading.add_theme_font_size_override("font_size", size)
	_menu.add_child(heading)


func _add_button(text: String, action: Callable) -> Button:
	var button := Button.new()
	button.text = text
	button.custom_minimum_size.y = 44
	button.pressed.connect(action)
	_menu.add_child(button)
	return button


func _toggle_full_screen() -> void:
	var is_full := get_window().mode == Window.MODE_FULLSCREEN
	get_window().mode = Window.MODE_WINDOWED if is_full else Window.MODE_FULLSCREEN
