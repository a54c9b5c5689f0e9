package dev.orrery.spi.workflow;

/**
 * Where a workflow's code asks for something else than an execution has recorded.
 *
 * @param phase counts the execution's phases from 1
 * @param recorded the first thing in that phase that differs, in words
 * @param asked what the code asks for in its place
 */
public record Departure(int phase, String recorded, String asked) {}
