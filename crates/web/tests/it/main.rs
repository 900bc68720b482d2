mod page;
mod playground;
