extends Node2D


func _ready():
	ResourceLoader.add_resource_format_loader(load("res://images.gd").new(), true)  # Godot 4
	await get_tree().process_frame
	for script in ["SCRIPTS"]:
		var scenario = load("res://%s.gd" % script).new()
		add_child(scenario)
		await scenario.run()
		scenario.queue_free()
	print("DONE")
	# Godot 3: get_tree().quit()
