--!strict
-- A runner who can jump. Change anything, and the whole take is made again.

type State = { position: vector, velocity: vector, grounded: boolean, travelled: number }
type Params = { run_speed: number, jump_speed: number, gravity: number }
type Input = { move: vector, jump: boolean }

local UP = vector.create(0, 1, 0)

return {
	params = {
		run_speed = { default = 5, min = 0, max = 12, unit = "m/s", doc = "More jumps further." },
		jump_speed = { default = 8, min = 0, max = 16, unit = "m/s", doc = "More jumps higher." },
		gravity = { default = 20, min = 1, max = 60, unit = "m/s^2", doc = "More lands sooner." },
	},
	inputs = { move = "axes", jump = "button" },

	-- All that changes goes in this table. Each value in it is a channel.
	init = function(cx: Context): State
		return { position = cx.start, velocity = vector.zero, grounded = true, travelled = 0 }
	end,

	step = function(state: State, params: Params, input: Input, cx: Context)
		local run = vector.create(input.move.x, 0, -input.move.y) * params.run_speed
		local rise = if state.grounded then 0 else state.velocity.y
		if state.grounded and input.jump then
			rise = params.jump_speed
			state.grounded = false
		end

		-- Half of gravity before the move and half after gives the same arc at any tick rate.
		local pull = if state.grounded then vector.zero else UP * params.gravity * cx.dt / 2
		state.position, state.velocity = cx:slide(state.position, run + UP * rise - pull)
		state.velocity -= pull

		-- Follow the floor down slopes and steps, but never out of a jump.
		if state.grounded or state.velocity.y <= 0 then
			local position, floor = cx:snap(state.position, if state.grounded then 0.3 else 0)
			state.position = position
			state.grounded = floor ~= nil
		end
		state.travelled += vector.magnitude(run) * cx.dt
	end,

	draw = function(state: State, _: Params, cx: Context)
		local run = state.velocity * vector.create(1, 0, 1)
		cx:mannequin(state.position, {
			forward = run,
			motion = if state.grounded then "run" else "fall",
			speed = vector.magnitude(run),
			phase = state.travelled / 2.7,
		})
	end,
}
