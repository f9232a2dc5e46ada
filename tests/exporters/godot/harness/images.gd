# A web template has no importer. This decodes an image as the importer does: by its extension.
extends ResourceFormatLoader


func _get_recognized_extensions():
	return PackedStringArray(["png", "jpg", "webp", "bmp", "tga"])


func _handles_type(type):
	return type in [&"Texture2D", &"ImageTexture"]


func _get_resource_type(path):
	return "ImageTexture" if path.get_extension() in _get_recognized_extensions() else ""


func _load(path, _original_path, _use_threads, _cache_mode):
	var image = Image.new()
	image.call("load_%s_from_buffer" % path.get_extension(), FileAccess.get_file_as_bytes(path))
	var texture = ImageTexture.create_from_image(image)
	texture.set_meta("image", image)
	return texture
