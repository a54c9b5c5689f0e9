/** Cloudify's REST API, as operations and workflows call it inside the engine. */
package dev.orrery.spi.rest;
