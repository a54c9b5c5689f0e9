/** Deployments' working folders: their files in the store, and their copies on this machine. */
package dev.orrery.engine.folder;
