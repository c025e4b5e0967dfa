extends Node3D
## Writes from four threads at once, overfills one frame, and keeps only the last second.


func _ready() -> void:
	Quarterstep.keep_last(1.0)
	for i: int in 300:
		Quarterstep.frame(i / 60.0)
		var threads: Array[Thread] = []
		for index: int in 4:
			threads.append(Thread.new())
			threads[-1].start(_write.bind(index, i))
		for thread: Thread in threads:
			thread.wait_to_finish()
		if i == 280:
			for count: int in 200_000:
				Quarterstep.line(Vector3.ZERO, Vector3.ONE)
	Quarterstep.save(OS.get_cmdline_user_args()[0])
	get_tree().quit()


func _write(index: int, frame: int) -> void:
	Quarterstep.actor("worker_%d" % index)
	Quarterstep.position(Vector3(index, 0, 0))
	for count: int in 20:
		Quarterstep.number("n%d" % count, 1000 * index + frame)
