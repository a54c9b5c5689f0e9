package dev.orrery.spi.storage;

/**
 * A stored event and its place.
 *
 * @param position its place in the whole journal; positions rise, with gaps
 * @param sequence its place in its stream, from 1, with no gaps
 * @param endsWrite whether it is the last of the events that were written together
 */
public record JournalRow(
    long position, String stream, long sequence, String type, String payload, boolean endsWrite) {}
