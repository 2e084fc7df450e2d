# Loads the resources that are named after `--`, and saves what each is in res://described.json.
extends SceneTree


func _init():
	var described = {}
	for file in OS.get_cmdline_user_args():
		print(file)
		var resource = load(file)
		described[file] = {"class": resource.get_class()} if resource else {}
		if resource is Shader:
			described[file].uniforms = resource.get_shader_uniform_list().map(func(u): return u.name)
		elif resource is Texture3D:
			described[file].size = [resource.get_width(), resource.get_height(), resource.get_depth()]
	FileAccess.open("res://described.json", FileAccess.WRITE).store_string(JSON.stringify(described))
	quit()
