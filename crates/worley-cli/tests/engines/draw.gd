# Draws each job of res://jobs.json into a PNG. test_godot.py describes the jobs.
extends SceneTree


func _init():
	draw_all()


func draw_all():
	await process_frame
	for job in JSON.parse_string(FileAccess.get_file_as_string("res://jobs.json")):
		var view = SubViewport.new()
		view.size = Vector2i(job.side, job.side)
		view.own_world_3d = true
		view.use_hdr_2d = job.scene == "hdr"
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		if job.scene == "3d":
			add_quad(view, material_of(job), job)
		else:
			add_rectangle(view, material_of(job))
		root.add_child(view)
		for frame in 2:
			await RenderingServer.frame_post_draw
		var image = view.get_texture().get_image()
		# Compatibility stays in sRGB even then.
		if view.use_hdr_2d and RenderingServer.get_current_rendering_method() != "gl_compatibility":
			image = encoded(image)
		image.save_png(job.picture)
		view.queue_free()
	await process_frame
	quit()


func material_of(job):
	var resource = load(job.resource)
	if resource is Material:
		resource = resource.duplicate()
		for property in job.get("set", {}):
			resource.set(property, job.set[property])
		return resource
	var material = ShaderMaterial.new()
	material.shader = resource
	for uniform in job.get("set", {}):
		material.set_shader_parameter(uniform, str_to_var(job.set[uniform]))
	return material


func add_quad(view, material, job):
	var camera = Camera3D.new()
	camera.set_orthogonal(1, 90, 110)
	# Parallax follows the ray from the camera, even from an orthogonal one.
	camera.position.z = 100
	camera.environment = Environment.new()
	camera.environment.tonemap_exposure = job.get("exposure", 1)
	view.add_child(camera)
	var quad = MeshInstance3D.new()
	quad.mesh = QuadMesh.new()
	quad.material_override = material
	quad.rotation_degrees.x = -job.get("tilt", 0)
	view.add_child(quad)
	if job.get("lit", false):
		var lamp = DirectionalLight3D.new()
		lamp.rotation_degrees = Vector3(-40, -25, 0)
		view.add_child(lamp)


func add_rectangle(view, material):
	var rectangle = ColorRect.new()
	rectangle.size = view.size
	rectangle.material = material
	view.add_child(rectangle)


# Image.linear_to_srgb takes only bytes, which would band the darks.
func encoded(image):
	for y in image.get_height():
		for x in image.get_width():
			image.set_pixel(x, y, image.get_pixel(x, y).linear_to_srgb())
	return image
