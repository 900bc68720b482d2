# Copies its input one character at a time, up to a full stop. No newline may be lost.
	.data
piece:	.space 2
	.text
main:	la $a0, piece
	li $a1, 2
	li $v0, 8
	syscall
	li $v0, 4
	syscall
	lb $t0, piece
	bne $t0, '.', main
	li $v0, 10
	syscall
