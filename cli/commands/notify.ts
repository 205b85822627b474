export { doctorCommand as notifyCommand } from "./doctor.ts";
