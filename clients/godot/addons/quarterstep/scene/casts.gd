# SPDX-License-Identifier: MIT OR Apache-2.0
extends RefCounted
## What a body's last move ran into, and what the cast nodes see, as steps.

const Figure = preload("figure.gd")
const Meshes = preload("meshes.gd")
const Names = preload("names.gd")
const Section = preload("../stream/section.gd")

const NORMAL_LENGTH: float = 0.6


static func write_slides(out: Section, body: CharacterBody3D, middle: Vector3) -> void:
	var count: int = body.get_slide_collision_count()
	out.push("move_and_slide")
	out.summary(["no collision", "1 collision", "%d collisions" % count][mini(count, 2)], 0)
	out.value("moved", body.get_position_delta())
	out.value("velocity after", body.velocity)
	out.style(Section.Tone.BLUE, false)
	out.arrow(middle, body.get_real_velocity() * 0.2)
	for index: int in count:
		_write_collision(out, body, body.get_slide_collision(index))
	out.pop()


static func write_ray(out: Section, ray: RayCast3D) -> void:
	var hit: Dictionary = {}
	if ray.is_colliding():
		hit = {"position": ray.get_collision_point(), "normal": ray.get_collision_normal()}
	var to: Vector3 = ray.to_global(ray.target_position)
	out.cast(ray.name, ray.global_position, to, 0.0, hit, Names.title(ray.get_collider()))


static func write_sweep(out: Section, meshes: Meshes, sweep: ShapeCast3D) -> void:
	if sweep.shape == null:
		return
	var count: int = sweep.get_collision_count()
	var motion: Vector3 = sweep.global_basis * sweep.target_position
	var travel: Vector3 = motion * (sweep.get_closest_collision_safe_fraction() if count else 1.0)
	out.push(sweep.name)
	if count > 0:
		var object: String = Names.title(sweep.get_collider(0))
		out.summary("hit %s after %.3f m" % [object, travel.length()], Section.Tone.ORANGE)
	else:
		out.summary("no hit", Section.Tone.USUAL)
	out.value("distance", travel.length())
	out.style(Section.Tone.ORANGE if count > 0 else Section.Tone.GREY, false)
	out.line(sweep.global_position, sweep.global_position + travel)
	Figure.draw(out, meshes, sweep.shape, sweep.global_transform.translated(travel))
	for index: int in count:
		out.value("point", sweep.get_collision_point(index))
		out.value("normal", sweep.get_collision_normal(index))
		out.point(sweep.get_collision_point(index))
		out.arrow(
			sweep.get_collision_point(index), sweep.get_collision_normal(index) * NORMAL_LENGTH
		)
	out.pop()


static func _write_collision(
	out: Section, body: CharacterBody3D, collision: KinematicCollision3D
) -> void:
	var normal: Vector3 = collision.get_normal()
	var slope: float = normal.angle_to(body.up_direction)
	var is_grounded: bool = body.motion_mode == CharacterBody3D.MOTION_MODE_GROUNDED
	var tone: int = Section.Tone.ORANGE
	if is_grounded and slope <= body.floor_max_angle:
		tone = Section.Tone.GREEN
	var object: String = Names.title(collision.get_collider())
	out.push("Collision")
	out.summary("hit %s at a slope of %.0f°" % [object, rad_to_deg(slope)], tone)
	out.value("point", collision.get_position())
	out.value("normal", normal)
	out.value("travel", collision.get_travel())
	out.value("remainder", collision.get_remainder())
	out.value("depth", collision.get_depth())
	out.style(tone, false)
	for contact: int in collision.get_collision_count():
		out.point(collision.get_position(contact))
		out.arrow(collision.get_position(contact), collision.get_normal(contact) * NORMAL_LENGTH)
	out.pop()
