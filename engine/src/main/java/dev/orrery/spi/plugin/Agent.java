package dev.orrery.spi.plugin;

/**
 * The agent that a blueprint wants on a host.
 *
 * @param installMethod as in {@code agent_config}, and never {@code none}
 */
public record Agent(String hostNodeId, String installMethod, boolean onWindows) {}
