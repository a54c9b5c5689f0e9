package dev.orrery.plugins.process;

import java.util.Optional;

/**
 * How a job ended.
 *
 * @param status as a shell gives it: above 128 for a signal
 * @param leftRunning whether its process group lives on
 * @param obstacle what kept the job from starting
 */
public record Exit(int status, boolean leftRunning, Optional<Job.Obstacle> obstacle) {}
