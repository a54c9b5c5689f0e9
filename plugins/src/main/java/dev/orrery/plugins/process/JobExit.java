package dev.orrery.plugins.process;

import java.util.Optional;

/**
 * How a job ended.
 *
 * @param status as a shell gives it: above 128 for a signal
 * @param leftRunning whether its process group lives on
 * @param obstacle what kept the job from starting
 */
public record JobExit(int status, boolean leftRunning, Optional<ProcessJob.Obstacle> obstacle) {}
