/** Cloudify's REST API, version 3.1. */
package dev.orrery.rest.cloudify;
