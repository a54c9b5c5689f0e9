/** The ports through which the engine keeps what it knows. */
package dev.orrery.spi.storage;
