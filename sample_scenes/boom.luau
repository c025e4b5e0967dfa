--!strict
-- A third-person camera on a boom. Feelers swing it away from walls
-- before they come between, and a sphere sweep pulls it in if one does.

type Camera = { position: vector, yaw: number, length: number }
type State = { position: vector, heading: vector, speed: number, camera: Camera, _travelled: number }
type Params = {
	walk_speed: number,
	boom: { length: number, pitch: number, follow: number },
	walls: { pull_in: boolean, radius: number, ease_out: number, avoid: number },
}
type Input = { move: vector }

local UP = vector.create(0, 1, 0)
local HEAD = UP * 1.6
-- How far each leans to the side, for each metre along the boom.
local FEELERS = { -0.8, -0.35, 0.35, 0.8 }

-- From the head towards the camera. A yaw of zero is on the +Z side.
local function boom_direction(yaw: number, pitch: number): vector
	local level = vector.create(math.sin(math.rad(yaw)), 0, math.cos(math.rad(yaw)))
	return level * math.cos(math.rad(pitch)) + UP * math.sin(math.rad(pitch))
end

local function walk(state: State, params: Params, input: Input, cx: Context)
	local velocity = vector.create(input.move.x, 0, -input.move.y) * params.walk_speed
	state.speed = vector.magnitude(velocity)
	if state.speed > 0 then
		state.heading = velocity / state.speed
	end
	state._travelled += state.speed * cx.dt
	state.position = cx:slide(state.position, velocity)
	state.position = cx:snap(state.position, 0.3)
end

-- It drifts round behind the player, and each feeler that meets a wall
-- pushes it the other way: the harder, the nearer the wall.
local function swing(state: State, params: Params, cx: Context)
	local camera = state.camera
	local boom = params.boom
	local behind = math.deg(math.atan2(-state.heading.x, -state.heading.z))
	local follow = ((behind - camera.yaw + 180) % 360 - 180) * boom.follow

	local along = boom_direction(camera.yaw, boom.pitch)
	local across = vector.cross(UP, along)
	local push = 0
	local room = table.create(#FEELERS, 0)
	for index, side in FEELERS do
		local hit = cx:ray(state.position + HEAD, along + across * side, boom.length)
		room[index] = if hit then hit.distance else boom.length
		push -= math.sign(side) * (1 - room[index] / boom.length) * params.walls.avoid
	end
	camera.yaw += (follow + push) * cx.dt

	cx:value("follow", follow, "°/s")
	cx:value("push", push, "°/s")
	cx:map("Room along each feeler", #room, room, { max = boom.length, unit = "m" })
end

-- It comes in at once, or the wall would hide the player. It goes out gently.
local function pull_in(state: State, params: Params, cx: Context)
	local camera = state.camera
	local walls = params.walls
	local head = state.position + HEAD
	local direction = boom_direction(camera.yaw, params.boom.pitch)
	local free = params.boom.length
	if walls.pull_in then
		local hit = cx:sweep_sphere(head, walls.radius, direction, free)
		free = if hit then hit.distance else free
	end
	local eased = math.lerp(camera.length, free, 1 - math.exp(-walls.ease_out * cx.dt))
	camera.length = math.min(eased, free)
	camera.position = head + direction * camera.length
	cx:value("length", camera.length, "m")
end

local function step(state: State, params: Params, input: Input, cx: Context)
	cx:stage("Walk", walk, state, params, input, cx)
	cx:stage("Swing the boom", swing, state, params, cx)
	cx:stage("Pull in", pull_in, state, params, cx)

	-- This only measures: is anything between the lens and the head?
	local to_head = state.position + HEAD - state.camera.position
	local wall = cx:ray(state.camera.position, to_head, vector.magnitude(to_head))
	cx:channel("view", if wall then "hidden" else "clear")
end

local function draw(state: State, _: Params, cx: Context)
	local head = state.position + HEAD
	local lens = state.camera.position
	local rotation = quat.look(head - lens)
	cx:mannequin(state.position, {
		forward = state.heading,
		speed = state.speed,
		phase = state._travelled / 2.2,
	})
	local behind_lens = lens + rotation * vector.create(0, 0, 0.2)
	cx:block(behind_lens, vector.create(0.35, 0.35, 0.4), rotation, "blue")
	cx:line(head, lens, { layer = "boom", emphasis = "strong" })
	cx:camera(lens, head)
	cx:follow(lens, 0.4)
end

return {
	title = "Camera boom",
	params = {
		walls = {
			avoid = {
				default = 100,
				min = 0,
				max = 300,
				unit = "°/s",
				doc = "How hard a feeler pushes. Too little waits to be pulled in; too much fights the player.",
			},
			pull_in = { default = true, doc = "Without it, the camera goes through walls." },
			radius = { default = 0.3, min = 0, max = 0.39, unit = "m", doc = "Kept clear of the lens." },
			ease_out = { default = 2, min = 0.2, max = 10, unit = "1/s", doc = "More returns sooner." },
		},
		boom = {
			length = { default = 4.5, min = 1, max = 10, unit = "m", doc = "With no wall in the way." },
			pitch = { default = 14, min = 0, max = 70, unit = "°", doc = "More looks down." },
			follow = { default = 1.2, min = 0, max = 6, unit = "1/s", doc = "More gets behind sooner." },
		},
		walk_speed = { default = 3, min = 0.5, max = 8, unit = "m/s", doc = "The player's." },
	},
	inputs = { move = "axes" },
	channels = { view = { states = { "clear", "hidden" } }, ["camera.length"] = { unit = "m" } },
	layers = { boom = { title = "Boom", color = "blue", doc = "From the head to the lens." } },
	trail = "camera.position",
	walks = true,

	init = function(cx: Context, params: Params): State
		local boom = params.boom
		local lens = cx.start + HEAD + boom_direction(0, boom.pitch) * boom.length
		return {
			position = cx.start,
			heading = vector.create(0, 0, -1),
			speed = 0,
			camera = { position = lens, yaw = 0, length = boom.length },
			_travelled = 0,
		}
	end,
	step = step,
	draw = draw,
}
