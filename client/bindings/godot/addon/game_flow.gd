extends GameFlowClient
## The autoload [code]GameFlow[/code]: a [GameFlowClient] that opens itself.
##
## It hosts the rules in [code]res://flow[/code], unless the project setting
## [code]gameflow/daemon/address[/code] or the variable [code]GAMEFLOW_ADDRESS[/code] names a
## daemon. Run from the editor, it reloads edited rules and lets tools attach. An exported game
## reads the rules that it carries, and listens to nothing.

const _Settings := preload("settings.gd")
const _RuleFiles := preload("rule_files.gd")
const _SECONDS_BETWEEN_LOOKS := 0.25


func _init() -> void:
	var options := {
		name = str(ProjectSettings.get_setting("application/config/name", "")).left(60),
		instance = _Settings.instance(),
		new_run = _Settings.value(_Settings.NEW_RUN),
	}
	if _Settings.address():
		options.address = _Settings.address()
	else:
		options.merge(_hosting())
	_open_sharing(options)


func _hosting() -> Dictionary:
	var folder := _Settings.text(_Settings.RULES)
	var in_editor := OS.has_feature("editor")
	var options := {host = true, retain_events = _Settings.value(_Settings.KEPT_EVENTS)}
	if in_editor:
		options.listen = _Settings.listen()
	# With a history file it would go on under the rules that are stored there.
	if _RuleFiles.names(folder).is_empty():
		push_warning("GameFlow: there is no .yaml file in %s, so this run allows every change." % folder)
		return options
	if in_editor:
		options.folder = folder
	else:
		options.files = _RuleFiles.read(folder)
	options.db = _Settings.text(_Settings.EDITOR_HISTORY if in_editor else _Settings.EXPORT_HISTORY)
	return options


# A second copy of the game must still play, though the first has the address and the file.
func _open_sharing(options: Dictionary) -> void:
	const TAKEN := {
		"cannot listen": ["listen", "Tools cannot attach to this game."],
		"storage failure": ["db", "This game's history is kept in memory."],
	}
	var outcome := _try_to_open(options)
	while outcome.reason in TAKEN and options.get(TAKEN[outcome.reason][0]):
		push_warning("GameFlow: %s %s" % [outcome.message, TAKEN[outcome.reason][1]])
		options.erase(TAKEN[outcome.reason][0])
		outcome = _try_to_open(options)
	_connection.report(outcome)
	if outcome.reason == "invalid configuration" and "folder" in options:
		_open_when_edited(options)


# No host is running that could watch the folder.
func _open_when_edited(options: Dictionary) -> void:
	var folder: String = options.folder
	var broken := _RuleFiles.read(folder)
	var timer := Timer.new()
	timer.wait_time = _SECONDS_BETWEEN_LOOKS
	timer.autostart = true
	timer.ignore_time_scale = true
	timer.timeout.connect(func() -> void:
		if is_online():
			timer.queue_free()
		elif _RuleFiles.read(folder) != broken:
			timer.stop()
			timer.queue_free()
			_open_sharing(options))
	add_child(timer)
