@tool
extends VBoxContainer
## Shows the eight channels of the game that is running.

const Settings := preload("../settings.gd")
const NAMES: PackedStringArray = [
	"Global", "UI", "Characters", "AI", "Cameras", "Systems", "LevelLogic", "Actors",
]
const PERIOD_SECONDS := 0.1

var status := Label.new()
var states: Dictionary[String, Label] = {}

var _client: GameFlowNativeClient
var _aim: Array
var _failure: String


func _init() -> void:
	status.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	add_child(status)
	var grid := GridContainer.new()
	grid.columns = 2
	add_child(grid)
	for channel in NAMES:
		var title := Label.new()
		title.text = channel
		title.modulate.a = 0.65
		var state := Label.new()
		state.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		state.autowrap_mode = TextServer.AUTOWRAP_ARBITRARY
		state.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
		grid.add_child(title)
		grid.add_child(state)
		states[channel] = state
	var timer := Timer.new()
	timer.wait_time = PERIOD_SECONDS
	timer.autostart = true
	timer.timeout.connect(_refresh)
	add_child(timer)


## Of the game's daemon, or of the game itself. It is "" for the default one.
static func address() -> String:
	if Settings.address():
		return Settings.address()
	return "" if Settings.listen() == "default" else Settings.listen()


func is_live() -> bool:
	return _client != null and _client.is_online()


func _refresh() -> void:
	if _aim != [address(), Settings.instance()]:
		_aim = [address(), Settings.instance()]
		_client = GameFlowNativeClient.new()
		var options := {name = "Godot editor", address = _aim[0], instance = _aim[1], must_exist = true}
		_failure = _client.open(options, Callable()).message
	_client.poll()
	if is_live():
		status.text = "Live"
	else:
		status.text = _failure if _failure else "Run the game to see its states."
	for channel in NAMES:
		var state := _client.current(channel) if is_live() else ""
		var behind := _client.stack(channel) if is_live() else PackedStringArray()
		states[channel].text = (state if state else "–") + ("  ◂ " + behind[-1] if behind else "")
