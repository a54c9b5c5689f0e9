/** All that happens in a store, as one stream. */
package dev.orrery.api.feed;
