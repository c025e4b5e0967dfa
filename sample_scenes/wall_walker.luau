--!strict
-- Walks on any surface. Up is the mean normal of all that is near.

type State = { position: vector, up: vector, forward: vector, speed: number, _travelled: number }
type Params = { reach: number, rays: number, turn_rate: number, speed: number }
type Input = { move: vector }

-- To the level it is a ball round the feet, which fits any corner.
local RADIUS = 0.5
local BOLD: Style = { color = "orange", emphasis = "strong" }

local function find_up(center: vector, params: Params, cx: Context): vector
	local sum = vector.zero
	for _, hit in cx:fan(center, 0, params.rays, params.reach) do
		-- A hit fades out towards the fan's reach, so that none pops in.
		sum += hit.normal * (1 - hit.distance / params.reach) ^ 2
	end
	cx:value("sum", sum)
	cx:arrow(center, vector.normalize(sum) * 2, BOLD)
	return sum
end

local function step(state: State, params: Params, input: Input, cx: Context)
	local center = state.position + state.up * RADIUS
	local wanted = cx:stage("Find up", find_up, center, params, cx)

	-- One turn carries both up and forward, so the heading survives a corner.
	local share = 1 - math.exp(-params.turn_rate * cx.dt)
	local tilt = quat.identity:slerp(quat.between(state.up, wanted), share)
	local steer = quat.axis_angle(state.up, -input.move.x * 2.5 * cx.dt)
	state.up = vector.normalize(tilt * state.up)
	state.forward = vector.normalize(tilt * (steer * state.forward))

	-- It holds on by closing the gap to the nearest surface.
	state.speed = input.move.y * params.speed
	local velocity = state.forward * state.speed
	local nearest = cx:closest(center, params.reach)
	if nearest then
		velocity -= nearest.normal * (nearest.distance - RADIUS) * 10
	end
	local ball: Body = { radius = RADIUS, height = 0, up = state.up }
	state.position = cx:slide(center - state.up * RADIUS, velocity, ball)
	state._travelled += state.speed * cx.dt
end

return {
	title = "Wall walker",
	params = {
		reach = { default = 1.8, min = 0.6, max = 4, unit = "m", doc = "More leans sooner." },
		rays = { default = 18, min = 6, max = 256, whole = true, doc = "Too few wobble." },
		turn_rate = { default = 8, min = 1, max = 30, unit = "1/s", doc = "Too little lags." },
		speed = { default = 2.5, min = 0.5, max = 6, unit = "m/s", doc = "Along the surface." },
	},
	inputs = { move = { kind = "axes", doc = "Turns, and walks." } },
	watch = { directions = { "up" } },
	walks = true,

	init = function(cx: Context): State
		local up = vector.create(0, 1, 0)
		local forward = vector.create(1, 0, 0)
		return { position = cx.start, up = up, forward = forward, speed = 0, _travelled = 0 }
	end,
	step = step,
	draw = function(state: State, _: Params, cx: Context)
		cx:mannequin(state.position, {
			up = state.up,
			forward = state.forward,
			speed = math.abs(state.speed),
			phase = state._travelled / 2,
		})
	end,
}
